  <Choices name="verdict" toName="source" choice="multiple">
    <Choice value="Return to translator" alias="returned"/>
  </Choices>
  <View className="riffle-comment" visibleWhen="choice-selected" whenTagName="verdict">
    <TextArea name="comment" toName="source" rows="2" placeholder="What should change?" editable="true" maxSubmissions="1" showSubmitButton="false" required="true" requiredMessage="Say why you return it."/>
  </View>
